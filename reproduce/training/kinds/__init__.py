"""A `Trainer` for each `model.kind`, in the module of that name."""
