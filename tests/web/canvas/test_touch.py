"""Fingers, palms and pens, on a phone and on a tablet."""

import time

import pytest

from tests.web.canvas.handling import (
    BOX,
    RING,
    colour,
    expect,
    notes_file,
    put,
    reload,
    strokes,
    until,
    zigzag,
)

SQUARE = [(90, 300), (190, 300), (190, 400), (90, 400), (90, 300)]


@pytest.fixture(params=[(390, 844), (820, 1180)], ids=["phone", "tablet"])
def window(request):
    width, height = request.param
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


class Hand:
    """Its events carry its own clock, so a busy machine does not stretch the pauses between them."""

    def __init__(self, canvas):
        self.canvas, self.clock = canvas, time.time()
        self.session = canvas.page.context.new_cdp_session(canvas.page)

    def send(self, device, **event):
        self.clock += 0.01
        self.session.send(f"Input.dispatch{device}Event", event | {"timestamp": self.clock})

    def pause(self):
        self.clock += 3

    def touch(self, *moments, radius=8, lift=True):
        """Each moment has a point for each finger."""
        for step, fingers in enumerate(moments):
            points = [{"x": x, "y": y, "radiusX": radius, "radiusY": radius} for x, y in fingers]
            self.send("Touch", type="touchMove" if step else "touchStart", touchPoints=points)
        if lift:
            self.lift()

    def lift(self):
        self.send("Touch", type="touchEnd", touchPoints=[])
        self.canvas.settle()

    def finger(self, points, **how):
        self.touch(*[[point] for point in points], **how)

    def pen(self, points, hold=False):
        steps = [("Pressed", points[0], 0.2), *(("Moved", point, 0.5) for point in points[1:])]
        for kind, (x, y), force in [*steps, ("Released", points[-1], 0)]:
            if hold and kind == "Released":
                self.canvas.page.evaluate("new Promise((resolve) => setTimeout(resolve, 700))")
            state = {"button": "left", "buttons": int(force > 0), "force": force, "clickCount": 1}
            self.send("Mouse", type=f"mouse{kind}", x=x, y=y, pointerType="pen", **state)
        self.canvas.settle()

    def press(self, selector):
        x0, y0, x1, y1 = box_of(self.canvas, selector)
        self.finger([((x0 + x1) / 2, (y0 + y1) / 2)])


@pytest.fixture
def hand(canvas):
    return Hand(canvas)


def box_of(canvas, selector):
    expect(canvas.page.locator(selector)).to_be_visible()
    x, y, width, height = canvas.page.locator(selector).bounding_box().values()
    return x, y, x + width, y + height


def view(canvas):
    return canvas.evaluate("[camera.x, camera.y, camera.zoom]")


def out_of_reach(canvas, selector):
    """Those of the visible controls whose corners are not all on top, and in the window."""
    return (
        canvas.page.locator(selector)
        .locator("visible=true")
        .evaluate_all(
            """(controls) => controls.filter((control) => {
          const {left, top, right, bottom} = control.getBoundingClientRect();
          const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
          return !corners.every((point) => control.contains(document.elementFromPoint(...point)));
        }).map((control) => control.title)"""
        )
    )


@pytest.mark.parametrize("tool", ["finger", "pen"])
def test_a_tap_only_selects_and_the_card_leaves_the_selection_in_sight(canvas, hand, window, tool):
    width, height = window["viewport"].values()
    corners = [(x, y) for x in (30, width - 110) for y in range(170, height - 180, height // 6)]
    put(canvas, *[[(x, y), (x + 80, y), (x + 80, y + 50), (x, y + 50), (x, y)] for x, y in corners])
    before = canvas.evaluate("sheet.all")
    canvas.page.evaluate("window.clicks = 0, addEventListener('click', () => clicks++)")
    for x, y in corners:
        canvas.evaluate("selection.set([])")
        hand.pause()
        getattr(hand, tool)([(x + 40, y)])
        left, top, right, bottom = box_of(canvas, "#inspector")
        points = canvas.evaluate("selection.strokes.flatMap(({ink}) => ink.x.map((x, i) => [x, ink.y[i]]))")
        assert points
        assert not any(left < x < right and top < y < bottom for x, y in canvas.to_window(points))
    assert canvas.evaluate("sheet.all") == before
    assert tool == "pen" or canvas.page.evaluate("clicks") == 0


def test_a_finger_draws_until_there_is_a_pen_and_then_moves_the_view(canvas, hand):
    hand.finger(SQUARE)
    hand.touch([(150, 500), (250, 500)], [(100, 500), (300, 500)])
    expect(canvas.page.locator("#zoom")).to_have_text("200%")
    hand.pen([(200, 600), (250, 600), (300, 600)])
    assert [ink.get("pressure") for ink in strokes(canvas)] == [None, [0.2, 0.5, 0.5]]
    reload(canvas)
    hand.pause()
    hand.finger([(330, 600), (330, 550), (330, 500)])
    assert (len(strokes(canvas)), bool(colour(canvas, (250, 500)))) == (2, True)

    hand.press("[popovertarget=settings-menu]")
    hand.press("[name=fingerDraws]")
    canvas.press("Escape")
    hand.finger([(50, 650), (90, 690)])
    assert len(strokes(canvas)) == 3


def test_a_palm_neither_draws_nor_pans(canvas, hand):
    hand.finger([(250, 600), (300, 680)], radius=45)
    assert strokes(canvas) == []
    hand.finger([(300, 600), (310, 615), (315, 630)])  # it bounces,
    hand.finger([(300, 620), (320, 660)], lift=False)  # and settles
    hand.clock += 0.5
    hand.pen(SQUARE)
    hand.lift()
    assert ["pressure" in ink for ink in strokes(canvas)] == [True]
    before = view(canvas)
    hand.finger([(300, 600), (320, 650), (330, 700)])  # between strokes
    hand.pause()
    hand.finger([(300, 600), (310, 610), (315, 615)])  # it creeps while its owner thinks
    hand.finger([(300, 600), (320, 650), (330, 700)], radius=45)
    assert (view(canvas), len(strokes(canvas))) == (before, 1)


def test_a_finger_lassoes_after_a_pen_was_used(canvas, hand):
    hand.pen(SQUARE)
    hand.press("[data-value=select]")
    hand.finger([(50, 260), (230, 260), (230, 440), (50, 440)])
    assert canvas.evaluate("selection.keys.size") == 1


def test_a_pen_snaps_by_holding_and_erases_by_scratching(canvas, hand):
    canvas.evaluate("prefer({holdToSnap: true})")
    hand.pen(SQUARE, hold=True)
    until(canvas, "sheet.all[0].ink.shape")
    hand.pen(zigzag(80, 290, 200, 410))
    assert strokes(canvas) == []


@pytest.mark.parametrize("tool", ["finger", "pen"])
def test_a_stroke_may_begin_on_a_welcome_button(canvas, hand, tool):
    x0, y0, _, _ = box_of(canvas, "#welcome .primary")
    getattr(hand, tool)([(x0 + step, y0 + 20) for step in (10, 30, 50, 70)])
    assert [len(ink["x"]) for ink in strokes(canvas)] == [4]
    canvas.press("Control+z")
    hand.pause()
    getattr(hand, tool)([(x0 + 20, y0 + 20)])
    canvas.wait_for_notebook("Example")


@pytest.mark.parametrize("window", [{"has_touch": True, "is_mobile": True}], ids=["any"])
def test_every_control_is_in_reach_on_a_small_screen(canvas, tmp_path):
    canvas.open(notes_file(tmp_path / "two.jsonl", [BOX], [RING]))
    for width, height in [(360, 740), (390, 844), (844, 390), (667, 375), (820, 1180)]:
        canvas.page.set_viewport_size({"width": width, "height": height})
        canvas.press("Escape", "0")
        expect(canvas.page.locator("[data-do=fit]")).to_be_visible()
        assert out_of_reach(canvas, "#bar button, main button") == [], (width, height)
        canvas.press("Control+a")
        controls = "#inspector > :not(.fields) button, #name, #tools button"
        assert out_of_reach(canvas, controls) == [], (width, height)
