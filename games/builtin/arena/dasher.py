"""How a figure moves when the option `dash` is on."""

from dataclasses import dataclass

from .pieces import HEADINGS, LOWEST, RADIUS, RIGHTMOST, STEPS, Figure

DASH = "dash"
DASH_TICKS = 12
DASH_STEPS = tuple((x * 7 // 2, y * 7 // 2) for x, y in STEPS)
WAIT_TICKS = 150  # This runs from the start of one dash to the start of the next.
# A dash that is asked for this early is kept. Without that, a little lag would lose the dash of a
# player who had pressed on time.
EARLY_TICKS = 15
STUN_TICKS = 30
SHIELD_TICKS = 180  # This runs from the hit, so it includes the stun.
WAIT_AFTER_DASH = WAIT_TICKS - DASH_TICKS
SHIELD_AFTER_STUN = SHIELD_TICKS - STUN_TICKS
TIMER_LIMIT = 1000  # A timer takes three decimal digits in the view.


@dataclass(slots=True)
class Dasher(Figure):
    """A figure that can dash and be hit. static/movement.js must move it in the same way."""

    facing: int = HEADINGS.index("e")  # A dash goes this way. It is never `stop`.
    wait: int = 0  # ticks left
    shield: int = 0  # ticks left
    queued: bool = False  # If true, it dashes as soon as it can.
    dashed: bool = False  # If true, its last step was part of a dash.

    @property
    def dash_left(self) -> int:
        return max(0, self.wait - WAIT_AFTER_DASH)

    @property
    def stun_left(self) -> int:
        return max(0, self.shield - SHIELD_AFTER_STUN)

    @property
    def ready_in(self) -> int:
        return max(self.wait, self.stun_left)

    def apply(self, action: str) -> None:
        if action != DASH:
            self.heading = HEADINGS.index(action)
        elif self.ready_in <= EARLY_TICKS:
            self.queued = True
        # This does not wait for the tick, so that lag, which can put two actions into one tick,
        # cannot change the direction of a dash.
        self._turn_and_start()

    def step(self) -> None:
        self._turn_and_start()
        self.dashed = self.wait > WAIT_AFTER_DASH
        if self.dashed or self.shield > SHIELD_AFTER_STUN:
            across, down = DASH_STEPS[self.facing] if self.dashed else (0, 0)
            self.x = min(max(self.x + across, RADIUS), RIGHTMOST)
            self.y = min(max(self.y + down, RADIUS), LOWEST)
            self.boost = max(0, self.boost - 1)
            self.skip_checks = 0  # The count allows only for steps of the usual length.
        else:
            Figure.step(self)
        if self.wait:
            self.wait -= 1
        if self.shield:
            self.shield -= 1

    def take_hit(self) -> None:
        self.shield, self.queued = SHIELD_TICKS, False

    def pack_dash(self) -> int:
        return ((self.shield * TIMER_LIMIT + self.wait) * 10 + self.queued) * 10 + self.facing

    def _turn_and_start(self) -> None:
        if self.heading and self.wait <= WAIT_AFTER_DASH:
            self.facing = self.heading
        if self.queued and not self.ready_in:
            self.wait, self.queued = WAIT_TICKS, False
