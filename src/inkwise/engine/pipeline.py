"""The one pipeline. An edit redoes only its neighbourhood; a whole page is one edit that adds it all."""

from collections.abc import Mapping

from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork
from inkwise.graph.outlines import Outlines
from inkwise.knowledge.own_words import OwnWords, own_words
from inkwise.knowledge.recogniser import Recogniser
from inkwise.knowledge.vocabulary import knowledge_base
from inkwise.settings import Settings, check_settings
from inkwise.stages.figures.figures import Figures
from inkwise.stages.kinds import Kinds
from inkwise.stages.marks.targets import Targets
from inkwise.stages.objects.links import update_links
from inkwise.stages.objects.objects import Objects
from inkwise.stages.objects.own_names import OwnNames
from inkwise.stages.objects.segmenter import NetworkSegmenter
from inkwise.stages.protocols import KnowledgeBase, Segmenter, Separator, Stage
from inkwise.stages.reading.stage import Text
from inkwise.stages.structure.review import Structure
from inkwise.stages.text.blocks import update_blocks
from inkwise.stages.text.lines import Lines, update_words
from inkwise.store.corrections import Corrections
from inkwise.store.page import Edit, PageState, Verdict


def _stages(page: PageState, settings: Settings) -> list[Stage]:
    """The stages that follow every edit, in order."""
    separator, segmenter, knowledge, own = _method(page, settings)
    structure = Structure(page.network, settings.get("weights"))
    return [
        Kinds(settings.get("only"), separator, structure),
        Lines(structure),
        Objects(page, structure, segmenter, knowledge),
        *([OwnNames(page, own)] if own else []),
        Figures(structure),  # before the words, since a table's cells cut lines
        update_words,
        update_blocks,
        Targets(structure),
        update_links,
    ]


def _method(
    page: PageState, settings: Settings
) -> tuple[Separator | None, Segmenter, KnowledgeBase, OwnWords | None]:
    method, index, weights = settings.get("method", "default"), settings.get("index"), settings.get("weights")
    own = None if index is None else own_words(index, weights)
    if method == "default":
        return None, NetworkSegmenter(page.graph, weights, own), Recogniser(weights), own
    from inkwise import papers

    knowledge = knowledge_base(index, weights)
    separator, segmenter, memory = papers.parts(method, settings.get("options"), knowledge, weights)
    # The semantic methods give their segments the index's words themselves.
    return (
        separator,
        segmenter,
        Recogniser(weights) if own else memory,
        None if method in papers.SEMANTIC else own,
    )


class Pipeline:
    """One that is made for use `once` takes a single update, and needs less memory."""

    def __init__(self, settings: Settings, corrections: Corrections, once: bool = False) -> None:
        check_settings(settings)
        graph = NeighbourGraph(Outlines(), once)
        self.page = PageState(GraphNetwork("strokes", graph, settings.get("weights")), corrections)
        self.text = Text(self.page, settings.get("reader"), settings.get("language"))
        self._stages: list[Stage] = [*_stages(self.page, settings), self.text]

    def update(self, edit: Edit, verdicts: Mapping[int, Verdict] | None = None) -> None:
        """Runs every stage. With `verdicts`, the edit changes those kinds and no others."""
        self.page.begin(edit, verdicts)
        if not (edit.added or edit.removed or edit.corrected):
            return
        stages = self._stages if self.page.graph.once else list(self._stages)
        while stages:  # for use once, a stage's memory is freed as soon as it has run
            stages.pop(0)(self.page, edit)

    def run(self, stage: Stage) -> None:
        """Runs a slow stage, such as reading, as an edit of its own. If it raises, the page is as it was."""
        self.page.begin(edit := Edit())
        try:
            stage(self.page, edit)
        except BaseException:
            for layer in self.page.layers.values():
                layer.revert(layer.lost, layer.found)
            raise
