"""The screen of set-up on which a person moves, turns, adds and removes terrain to match their own table."""

from collections.abc import Callable, Sequence
from functools import partial
from math import nan
from typing import ClassVar, NamedTuple, get_args

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll

from gm_assist.autoplay.models import tabletop_of
from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.rules.action import Command
from gm_assist.errors import IllegalCommand, InvalidInput
from gm_assist.mechanics.battlefield.geometry import Point, TerrainPiece, TerrainTrait
from gm_assist.mechanics.battlefield.legend import describe_position, inches
from gm_assist.mechanics.battlefield.schema import TerrainShape
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.miniatures.terrain_actions import (
    TERRAIN_COMMANDS,
    TRAIT_NAMES,
    name_fault,
    next_piece_number,
    where_forbidden,
)
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.reports.map_legend import describe_traits, look_of
from gm_assist.reports.map_shapes import map_drawing, overlay_of_terrain, overlay_of_view
from gm_assist.scenario.field_store import FieldValue
from gm_assist.tui.dialogs import QuestionDialog, TextFieldsDialog
from gm_assist.tui.game.flow import GameInputFlow
from gm_assist.tui.map.canvas import TERRAIN_SYMBOLS
from gm_assist.tui.map.panel import MapPanel, width_beside
from gm_assist.tui.page import BasePage, back
from gm_assist.tui.text.paragraphs import GAP, MUTED, STRONG, StyledLine, line, styled
from gm_assist.tui.widgets.panel import HeaderBar, TextPanel, retitle

_LEAST_SIDE = 0.25
"""The fewest inches that a side of a new piece can have."""
_SHAPE_NAMES: dict[TerrainShape, str] = {
    "rectangle": "A rectangle",
    "round": "Round, or oval",
    "corner": "Two walls that meet, like an L",
}
_HOW_TO = (
    'Tab or a click picks a piece. Arrows move it 1", or ¼" with Shift. A click on open ground moves it '
    "there. t turns it 15°, and T 90°."
)
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def open_terrain_editor(flow: GameInputFlow) -> None:
    """Open the terrain editor, or raise an error that says why the terrain cannot be changed."""
    table = MiniaturesView(flow.view)
    if not table.mode():
        raise IllegalCommand("This game has no model of the table, so it has no terrain to arrange.")
    if flow.view.turn:
        raise IllegalCommand("Terrain can be changed only during set-up.")
    flow.host.open_page(TerrainEditorScreen(flow))


class PieceInHand(NamedTuple):
    """A piece of terrain that has been lifted, with where it would be put down and how far it has turned."""

    piece: TerrainPiece
    middle: Point
    degrees: int = 0
    is_new: bool = False

    def placed(self) -> TerrainPiece:
        """Return the piece as it would be once it is put down."""
        from gm_assist.mechanics.battlefield.terrain_layout import moved  # slow to import

        return self.piece._replace(points=moved(self.piece.points, self.middle, self.degrees))


class TerrainEditorScreen(BasePage):
    """A screen for arranging the terrain, on which each change is a command that can be undone.

    The arrows move a piece in hand, and the game changes only when it is put down. So a move is one step to
    undo, and pushes aside only the miniatures at the place where it ends.
    """

    BINDINGS: ClassVar = [
        *(
            Binding(f"{shift}{key}", f"nudge({step * across}, {step * down})", show=False, priority=True)
            for shift, step in (("", 1), ("shift+", 0.25))
            for key, (across, down) in _ARROWS.items()
        ),
        Binding("tab", "pick(1)", "Next piece", show=False, priority=True),
        Binding("shift+tab", "pick(-1)", show=False, priority=True),
        Binding("enter", "put_down", "Put it down", show=False),
        Binding("t", "turn(15)", "Turn"),
        Binding("T", "turn(90)", show=False),
        Binding("a", "add", "Add"),
        Binding("d,delete", "remove", "Remove"),
        Binding("n", "new_table", "New table"),
        Binding("C", "clear", "Clear"),
        Binding("z", "zoom", "Zoom"),
        Binding("u", "undo", "Undo"),
        Binding("U", "redo", "Redo", show=False),
        back(action="back"),
    ]
    AUTO_FOCUS = ""

    def __init__(self, flow: GameInputFlow) -> None:
        super().__init__()
        self._flow, self._rules = flow, tabletop_of(flow.game.book)
        self._kinds = self._rules.spec.terrain
        self._header, self._map, self._list = HeaderBar(), MapPanel(id="map"), TextPanel()
        self._picked_number: int | None = None
        self._in_hand: PieceInHand | None = None

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            yield self._map
            with VerticalScroll(id="legend", classes="box", can_focus=False) as box:
                retitle(box, "Terrain")
                yield self._list

    def redraw_key(self) -> object:
        return self._flow.game.serial, self._picked_number, self._in_hand

    def draw(self) -> None:
        view, (width, height), picked = self._flow.view, self.app.size, self._picked()
        plan = MapView(view).battlefield()
        assert plan is not None
        terrain = [piece for piece in self._table.terrain() if picked and piece.number != picked.number]
        terrain += [picked] if picked else []
        scene = (overlay_of_view(view) or overlay_of_terrain(self._table.ground()))._replace(
            terrain=terrain, selected_piece=picked.number if picked else None
        )
        self._header.title, self._header.mode = f"{view.book.scenario.title} · Terrain", self.host.mode
        self._map.follow(picked.box.middle if picked else None)
        columns = self._map.show_drawing(view, map_drawing(plan, scene), (width_beside(width), height - 2))
        if picked is None:
            laying = ", and n lays a table by the scenario's rules" if self._kinds else ""
            self._list.show([line("The table has no terrain.", STRONG), line(f"a adds a piece{laying}.")])
            return
        box, (x, y) = picked.box, picked.box.middle
        size = f"{inches(round(box.width, 1))} × {inches(round(box.depth, 1))}"
        where = where_forbidden(self._rules, picked)
        caution = f"The scenario has nothing impassable {where}, but it is your table."
        lines = [
            line(f"{picked.title}: {describe_traits(picked.traits)}", STRONG),
            line(f"{size} at {describe_position(plan, (round(x, 2), round(y, 2)))}"),
            *([line(caution, STRONG)] if where else []),
            line("Enter puts it down. Esc cancels.", STRONG) if self._in_hand else GAP,
            line(_HOW_TO, MUTED),
            GAP,
        ]
        rows = height - 4 - sum(len(one.rows(width - columns - 4)) for one in lines)
        self._list.show(lines + _piece_lines(sorted(terrain), picked, max(rows, 1)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._kinds) if action == "new_table" else super().check_action(action, parameters)

    @property
    def _table(self) -> MiniaturesView:
        return MiniaturesView(self._flow.view)

    def _picked(self) -> TerrainPiece | None:
        """Return the piece that the keys act on, as it is shown, or None if the table is bare."""
        if self._in_hand:
            return self._in_hand.placed()
        terrain = self._table.terrain()
        return next((one for one in terrain if one.number == self._picked_number), next(iter(terrain), None))

    def _needed_piece(self) -> TerrainPiece:
        if (piece := self._picked()) is None:
            raise IllegalCommand("The table has no terrain. Press a to add a piece.")
        return piece

    def _play(self, command: str, **args: FieldValue) -> None:
        self._flow.play(Command(self._table.command(command), args))

    # Picking and moving

    def action_pick(self, step: int) -> None:
        self.action_put_down()
        numbers = [piece.number for piece in self._table.terrain()]
        self._picked_number = numbers[(numbers.index(self._needed_piece().number) + step) % len(numbers)]

    def action_nudge(self, across: float, down: float) -> None:
        x, y = (lifted := self._lifted()).middle
        self._hold(lifted._replace(middle=(x + across, y + down)))

    def action_turn(self, degrees: int) -> None:
        lifted = self._lifted()
        self._hold(lifted._replace(degrees=(lifted.degrees + degrees) % 360))

    def action_put_down(self) -> None:
        """Play the command that puts the piece in hand where it is shown, if there is such a piece."""
        if (held := self._in_hand) is None:
            return
        piece = held.placed()
        if held.is_new:
            self._play("add-terrain", name=piece.name, outline=piece.points, traits=piece.traits)
        elif piece != held.piece:
            self._play("move-terrain", piece=piece.number, to=held.middle, turn=held.degrees or None)
        self._in_hand, self._picked_number = None, piece.number

    def action_back(self) -> None:
        if self._in_hand:
            self._in_hand = None
        else:
            self.action_close()

    def action_zoom(self) -> None:
        self._map.next_zoom()

    def on_map_panel_clicked(self, event: MapPanel.Clicked) -> None:
        if event.point:
            self.host.act(partial(self._click, event.point, event.piece))

    def _click(self, point: Point, piece: TerrainPiece | None) -> None:
        """Pick the piece that was clicked, or else move the picked piece to the open ground that was."""
        if piece is None:
            self._hold(self._lifted()._replace(middle=point))
        self.action_put_down()
        if piece:
            self._picked_number = piece.number

    def _lifted(self) -> PieceInHand:
        piece = self._needed_piece()
        return self._in_hand or PieceInHand(piece, piece.box.middle)

    def _hold(self, lifted: PieceInHand) -> None:
        """Have a piece in hand, moved in from the edges as far as it takes to be wholly on the table."""
        box, edges = lifted.placed().box, self._table.edges()
        if box.width > edges.width or box.depth > edges.depth:
            raise IllegalCommand(f"{lifted.piece.name} would not fit on the table that way round.")
        x, y = (
            round(min(max(along, side / 2), table - side / 2), 3)
            for along, side, table in zip(
                lifted.middle, (box.width, box.depth), (edges.width, edges.depth), strict=True
            )
        )
        self._in_hand = lifted._replace(middle=(x, y))

    # Adding a piece

    def action_add(self) -> None:
        self.action_put_down()
        choices = [
            FormAnswerOption(
                partial(self._take_new, kind.name, kind.shape, kind.size, kind.traits),
                f"{kind.name}, {' × '.join(map(inches, kind.size))}: {describe_traits(kind.traits)}",
            )
            for kind in self._kinds
        ]
        choices.append(FormAnswerOption(self._ask_for_a_size, "A piece of your own"))
        self._ask(FormQuestion("What kind of piece?", "pick", tuple(choices)), lambda run: run())

    def _ask(self, question: FormQuestion, then: Callable[[FieldValue], object]) -> None:
        self.host.open_page(QuestionDialog("Add terrain", question, then, wide=True))

    def _ask_for_a_size(self) -> None:
        def check(answers: list[str]) -> None:
            name, edges = answers[0], self._table.edges()
            if fault := name_fault(name):
                raise InvalidInput(fault)
            size = _side(answers[1], "width", edges.width), _side(answers[2], "depth", edges.depth)
            self.host.afterwards(partial(self._ask_for_a_shape, name, size))

        fields = {"Name": "", "Width, in inches": "4", "Depth, in inches": "3"}
        self.host.open_page(TextFieldsDialog("Add terrain", fields, check))

    def _ask_for_a_shape(self, name: str, size: Sequence[float]) -> None:
        def ask_for_traits(shape: TerrainShape) -> None:
            traits = tuple(
                FormAnswerOption(trait, words.capitalize()) for trait, words in TRAIT_NAMES.items()
            )
            question = FormQuestion("How does it affect play?", "several", traits, optional=True)
            self._ask(question, partial(self._take_new, name, shape, size))

        shapes = tuple(FormAnswerOption(shape, words) for shape, words in _SHAPE_NAMES.items())
        self._ask(FormQuestion("What shape is it?", "pick", shapes), ask_for_traits)

    def _take_new(
        self, name: str, shape: TerrainShape, size: Sequence[float], traits: Sequence[TerrainTrait]
    ) -> None:
        """Have a new piece in hand, over the middle of the table."""
        from gm_assist.mechanics.battlefield.terrain_layout import outline  # slow to import

        middle, number = self._table.edges().middle, next_piece_number(self._table.terrain())
        in_order = tuple(trait for trait in get_args(TerrainTrait) if trait in traits)
        piece = TerrainPiece(number, name, outline(shape, size[0], size[1], middle), in_order)
        self._hold(PieceInHand(piece, middle, is_new=True))

    # Removing, starting afresh, and undoing

    def action_remove(self) -> None:
        piece, held, self._in_hand = self._needed_piece(), self._in_hand, None
        if not (held and held.is_new):
            self._play("remove-terrain", piece=piece.number)
            later = (other.number for other in self._table.terrain() if other.number > piece.number)
            self._picked_number = next(later, None)
            self.tell(f"{piece.title} is removed. u puts it back.")

    def action_clear(self) -> None:
        self._in_hand = None
        self._needed_piece()
        self._play("remove-terrain", piece=None)
        self.tell("The table is cleared. u puts the terrain back.")

    def action_new_table(self) -> None:
        self._in_hand = self._picked_number = None
        self._flow.start(self._flow.game.book.actions[self._table.command("lay-terrain")])

    def action_undo(self) -> None:
        """Drop the piece in hand, or else undo the last step if it changed the terrain."""
        done = self._flow.game.done
        if self._in_hand:
            self._in_hand = None
        elif done and self._is_terrain_command(done[-1].step.moves[-1].action):
            self._flow.undo()
        else:
            raise IllegalCommand("The last step did not change the terrain. Go back with Esc to undo it.")

    def action_redo(self) -> None:
        undone = self._flow.game.undone
        if not (undone and self._is_terrain_command(undone[-1].step.moves[-1].action)):
            raise IllegalCommand("There is no change of terrain to redo.")
        self._in_hand = None
        self._flow.redo()

    def _is_terrain_command(self, action: str) -> bool:
        return action in map(self._table.command, TERRAIN_COMMANDS)


def _piece_lines(terrain: Sequence[TerrainPiece], picked: TerrainPiece, rows: int) -> list[StyledLine]:
    """Return a line for each of as many pieces as fit in some rows, with the picked one among them."""
    first = max(min(terrain.index(picked) - rows // 2, len(terrain) - rows), 0)
    return [
        StyledLine(
            styled(piece.name, "bold reverse" if piece == picked else ""),
            styled(f"{piece.number:>2} ", STRONG)
            + styled(*TERRAIN_SYMBOLS[look_of(piece.traits)]).pad_right(1),
        )
        for piece in terrain[first : first + rows]
    ]


def _side(text: str, what: str, most: float) -> float:
    """Read the length of a new piece's side, or raise an error that says what it has to be."""
    try:
        length = float(text.removesuffix('"').replace(",", "."))
    except ValueError:
        length = nan
    if not _LEAST_SIDE <= length <= most:
        raise InvalidInput(f"The {what} must be a number of inches from {_LEAST_SIDE:g} to {most:g}.")
    return length
