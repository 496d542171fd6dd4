"""What `pavelab export` says about the file that it wrote."""

from typing import Any

from pavelab.export import about
from pavelab.fitting.model import Model
from pavelab.reports.document import Block, Bullets, Document, Paragraph, Verdict


def export_document(model: Model, suffix: str, stand_in: Model | None = None) -> Document:
    exported, original = (model, None) if stand_in is None else (stand_in, model)
    blocks: list[Block] = [Verdict(text, "warning") for text in about.cautions(exported, original)]
    if stand_in is None:
        blocks.insert(0, Verdict("The export predicts exactly as the model does.", "good"))
    blocks.append(Bullets(list(about.validated_errors(exported)), brief=True))
    if suffix.lower() in (".xlsx", ".py"):
        blocks.append(
            Paragraph("The file holds the inputs of the tested mixes, to tell a mix unlike them.", brief=True)
        )
    return Document(about.headline(exported, original), about.provenance(exported), blocks)


def export_summary(model: Model, stand_in: Model | None = None) -> dict[str, Any]:
    """The exported model's learner and scores for each target; for a stand-in, also those of the fitted model."""

    def targets(of: Model) -> dict[str, Any]:
        scores = of.scores.to_dict("index")
        return {t.name: {"model": fit.learner, **scores[t.name]} for t, fit in zip(of.targets, of.fits, strict=True)}

    if stand_in is None:
        return {"stand_in": False, "targets": targets(model), "cautions": list(about.cautions(model, None))}
    cautions = list(about.cautions(stand_in, model))
    return {"stand_in": True, "targets": targets(stand_in), "cautions": cautions, "stands_in_for": targets(model)}
