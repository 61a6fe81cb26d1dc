"""A GRU's time loop as one Triton kernel, and its gradient as another.

A program takes `ROWS` sequences in one direction, and keeps the recurrent weights and the state on
its multiprocessor for the whole loop. The second direction reads backwards. A product's operands
take the type of the weights, and all else is float32. `BLOCK` is `UNITS`, rounded up to a power
of two.

What has a value for each token is [batch, time, directions, parts, units]. The gates' order is
Keras's: update z, reset r, and new state n.
"""

import triton
import triton.language as tl

ROWS = tl.constexpr(16)  # the least that a tensor core takes
TAPES = tl.constexpr(5)  # that `forward` keeps for `backward`


@triton.jit
def _gate_weights(
    weights: tl.tensor, gate: tl.constexpr, UNITS: tl.constexpr, BLOCK: tl.constexpr
) -> tl.tensor:
    """Of this program's direction, from [directions, units, 3, units]."""
    rows, columns = tl.arange(0, BLOCK)[:, None], tl.arange(0, BLOCK)[None, :]
    places = ((tl.program_id(1) * UNITS + rows) * 3 + gate) * UNITS + columns
    return tl.load(weights + places, (rows < UNITS) & (columns < UNITS), other=0.0)


@triton.jit
def _product(left: tl.tensor, weights: tl.tensor) -> tl.tensor:
    return tl.dot(left.to(weights.dtype), weights, input_precision="ieee")


@triton.jit(do_not_specialize=["batch", "steps"])
def forward(
    inputs: tl.tensor,  # 3 parts, already projected and with their bias
    token_mask: tl.tensor,
    weights: tl.tensor,
    bias: tl.tensor,  # of the recurrent product, [directions, 3, units]
    first: tl.tensor,  # [directions, batch, units]
    states: tl.tensor,  # is written: 1 part
    tapes: tl.tensor,  # is written if `KEEP`
    batch: tl.int32,
    steps: tl.int32,
    UNITS: tl.constexpr,
    BLOCK: tl.constexpr,
    KEEP: tl.constexpr,
) -> None:
    direction, directions = tl.program_id(1), tl.num_programs(1)
    rows = (tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]).to(tl.int64)
    units = tl.arange(0, BLOCK)[None, :]
    inside = (rows < batch) & (units < UNITS)
    w_z = _gate_weights(weights, 0, UNITS, BLOCK)
    w_r = _gate_weights(weights, 1, UNITS, BLOCK)
    w_n = _gate_weights(weights, 2, UNITS, BLOCK)
    own_bias = bias + direction * 3 * UNITS + units
    b_z = tl.load(own_bias, units < UNITS, other=0.0)
    b_r = tl.load(own_bias + UNITS, units < UNITS, other=0.0)
    b_n = tl.load(own_bias + 2 * UNITS, units < UNITS, other=0.0)

    h = tl.load(first + (direction * batch + rows) * UNITS + units, inside, other=0.0)
    for step in range(steps):
        token = rows * steps + tl.where(direction == 0, step, steps - 1 - step)
        place = (token * directions + direction) * UNITS
        is_real = tl.load(token_mask + token, rows < batch, other=0) != 0
        x = inputs + 3 * place + units
        x_z = tl.load(x, inside, other=0.0)
        x_r = tl.load(x + UNITS, inside, other=0.0)
        x_n = tl.load(x + 2 * UNITS, inside, other=0.0)

        z = tl.where(is_real, tl.sigmoid(x_z + _product(h, w_z) + b_z), 1.0)
        r = tl.sigmoid(x_r + _product(h, w_r) + b_r)
        h_n = _product(h, w_n) + b_n
        n = 2 * tl.sigmoid(2 * (x_n + r * h_n)) - 1  # tanh
        if KEEP:
            tape = tapes + TAPES * place + units
            tl.store(tape, h, inside)
            tl.store(tape + UNITS, z, inside)
            tl.store(tape + 2 * UNITS, r, inside)
            tl.store(tape + 3 * UNITS, n, inside)
            tl.store(tape + 4 * UNITS, h_n, inside)
        h = z * h + (1 - z) * n
        tl.store(states + place + units, h, inside)


@triton.jit(do_not_specialize=["batch", "steps"])
def backward(
    d_states: tl.tensor,
    tapes: tl.tensor,
    weights: tl.tensor,
    d_inputs: tl.tensor,  # is written
    d_products: tl.tensor,  # is written: the gradient of each step's recurrent product
    d_first: tl.tensor,  # is written
    batch: tl.int32,
    steps: tl.int32,
    UNITS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """At padding z is 1, which passes the state's gradient on and gives the gates none."""
    direction, directions = tl.program_id(1), tl.num_programs(1)
    rows = (tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]).to(tl.int64)
    units = tl.arange(0, BLOCK)[None, :]
    inside = (rows < batch) & (units < UNITS)
    w_z = tl.trans(_gate_weights(weights, 0, UNITS, BLOCK))
    w_r = tl.trans(_gate_weights(weights, 1, UNITS, BLOCK))
    w_n = tl.trans(_gate_weights(weights, 2, UNITS, BLOCK))

    d_h = tl.zeros((ROWS, BLOCK), tl.float32)
    for step in range(steps):
        token = rows * steps + tl.where(direction == 0, steps - 1 - step, step)
        place = (token * directions + direction) * UNITS
        tape = tapes + TAPES * place + units
        before = tl.load(tape, inside, other=0.0)
        z = tl.load(tape + UNITS, inside, other=0.0)
        r = tl.load(tape + 2 * UNITS, inside, other=0.0)
        n = tl.load(tape + 3 * UNITS, inside, other=0.0)
        h_n = tl.load(tape + 4 * UNITS, inside, other=0.0)

        d_h += tl.load(d_states + place + units, inside, other=0.0)
        d_n = d_h * (1 - z) * (1 - n * n)
        d_z = d_h * (before - n) * z * (1 - z)
        d_r = d_n * h_n * r * (1 - r)
        parts = 3 * place + units
        tl.store(d_inputs + parts, d_z, inside)
        tl.store(d_inputs + parts + UNITS, d_r, inside)
        tl.store(d_inputs + parts + 2 * UNITS, d_n, inside)
        tl.store(d_products + parts, d_z, inside)
        tl.store(d_products + parts + UNITS, d_r, inside)
        tl.store(d_products + parts + 2 * UNITS, d_n * r, inside)

        # Gradients may be far too small for float16, so each row's are scaled to about 1.
        size = tl.max(tl.abs(d_h), axis=1, keep_dims=True) + 1e-30
        passed = _product(d_z / size, w_z) + _product(d_r / size, w_r)
        passed += _product(d_n * r / size, w_n)
        d_h = d_h * z + passed * size
    tl.store(d_first + (direction * batch + rows) * UNITS + units, d_h, inside)
