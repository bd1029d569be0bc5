"""The method on any range of a series: in C where its numbers fit, and otherwise in Python."""

from array import array
from collections.abc import Callable

from guesscost.core.series import Series
from guesscost.solvers import native
from guesscost.solvers.native.series import Packed, in_bits, largest_within, pack
from guesscost.solvers.rising.climb import Climb
from guesscost.solvers.rising.exact import Rising
from guesscost.solvers.rising.meter import Meter
from guesscost.solvers.rising.quick import enough_for
from guesscost.solvers.rising.ramp import Ramp
from guesscost.solvers.rising.ties import best_guess

WIDTHS = (128, 192, 384, 2048)


def width_for(largest: int, count: int) -> int | None:
    """Bits enough for a sign, and for 16 times the dearest price on every level."""
    needed = (32 * largest * (count.bit_length() + 1)).bit_length()
    return next((bits for bits in WIDTHS if needed <= bits), None) if native.enabled else None


class Method:
    """Within a range, places count from its cheap end."""

    def __init__(self, series: Series, per_slot: int, meter: Meter) -> None:
        self._series, self._per_slot, self._meter = series, per_slot, meter
        self.falling = series.direction == -1
        self._mirrored = self.falling and not series.line  # The rule for lines is itself mirrored.
        # A ramp is also priced where a tree overhangs the range, up to 8 times as far out.
        largest = largest_within(series) * (8 if series.line else 1)
        self.bits = width_for(max(largest, 8 * series.count), series.count)
        self._packed = pack(series, self.bits) if self.bits and not series.line else None

    def cost(self, lo: int, hi: int, enough: int | None = None) -> int:
        """C(lo, hi). `enough` may name a budget that is known to cover it."""
        if self.bits:
            return self._compiled("c", lo, hi, -1 if enough is None else enough)
        prices = self._prices(lo, hi)
        return prices.cost(hi - lo, enough_for(prices, hi - lo, enough))

    def root(self, lo: int, hi: int, budget: int, place: int) -> int:
        """The lowest able place from this one on."""
        if self.bits:
            return self._compiled("r", lo, hi, budget, place)
        return self._prices(lo, hi).root(place, hi - lo, budget)

    def guess(self, lo: int, hi: int, cost: int) -> int:
        """As an index."""
        if self.bits:
            place = self._compiled("g", lo, hi, cost)
        else:
            place = best_guess(self._prices(lo, hi), hi - lo, cost, self._mirrored)
        return hi - 1 - place if self.falling else lo + place

    def guesses(self, lo: int, hi: int, cost: int) -> "array[int] | None":
        """`Strategy.guesses`."""
        if not self.bits:
            return None
        guesses = array("i", bytes(4 * (hi - lo)))
        self._compiled("t", lo, hi, cost, out=guesses)
        return guesses

    def _prices(self, lo: int, hi: int) -> Rising:
        series, (slope, start) = self._series, self._line(lo, hi)
        if series.line:
            return Ramp(slope, start, self._per_slot)
        at: Callable[[int], int] = series.curve.at if series.curve else series.items.__getitem__
        return Climb(lambda place: at(start + slope * place), self._per_slot, self._meter)

    def _line(self, lo: int, hi: int) -> tuple[int, int]:
        """The slope and start by place: of the prices if they are straight, else of the indexes."""
        step, cheapest = (-1, hi - 1) if self.falling else (1, lo)
        line = self._series.line
        return (abs(line[0]), self._series[cheapest]) if line else (step, cheapest)

    def _compiled(
        self, task: str, lo: int, hi: int, budget: int, place: int = 0, out: object = None
    ) -> int:
        series, bits = self._series, self.bits
        assert bits
        slope, start = self._line(lo, hi)
        if series.line:  # Its shorter ranges may need fewer bits.
            bits = width_for(8 * (start + slope * (hi - lo)), hi - lo) or bits
        result = getattr(native.kernels, f"rising_{bits}")(
            task,
            in_bits([slope, start, hi - lo, budget, place], bits),
            *(self._packed or Packed(b"", b"")),
            self._per_slot,
            self._mirrored,
            self.falling,
            self._meter.spend,
            out or bytearray(),
        )
        return int.from_bytes(result, "little")
