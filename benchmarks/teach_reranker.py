"""Whether the reranker gains from training on questions in people's own words.

    python benchmarks/teach_reranker.py DATA

Its top two layers, which come to 14 MB, learn for one epoch from the workplace questions. The loss
is the paper's: the passage is latent, and one that makes the answer's points counts as producing
the answer. "No passage" is one more choice, which is right for a question with no answer. Both
rerankers are then scored on documents that neither was trained on. Nothing is written.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import torch
from sklearn.metrics import roc_auc_score
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from citewell.core.evaluation import marking
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.models import catalog
from citewell.core.rag import marginals
from citewell.core.records.documents import headed, heading_line
from citewell.core.records.questions import Request
from sets import Sets, engine, table

TAUGHT, UNSEEN = {"workplace": 575}, {"realwork": 60, "everyday": 100}
_PASSAGES, _LAYERS, _BATCH, _RATE = 3, 2, 8, 1e-4


@dataclass(frozen=True)
class Case:
    question: str
    texts: list[str]  # Of its best passages, as the reranker reads them.
    leads: list[float]  # Each one's retrieval score before reranking, less the best of those.
    logits: list[float]  # By the reranker as it was published.
    holds: list[bool]


def cases(sets: Sets, counts: dict[str, int]) -> Iterator[Case]:
    """The questions whose labels say which passages hold the answer."""
    for name, count in counts.items():
        examiner = Examiner(engine(), sets.kb(name), Request(question="", task="auto"))
        for labelled in sets.questions(name)[:count]:
            if labelled.answers and not labelled.points:
                continue
            hits = engine().search(examiner.kb, examiner.posed(labelled)[0])[:_PASSAGES]
            logits = [hit.features["relevance"] for hit in hits]
            scores = [hit.score - logit for hit, logit in zip(hits, logits, strict=True)]
            texts = [
                headed(heading_line(hit.inherited, (hit.passage.heading,)), hit.passage.text)
                for hit in hits
            ]
            holds = [bool(labelled.points) and marking.is_right(labelled, t, t) for t in texts]
            yield Case(labelled.question, texts, [s - max(scores) for s in scores], logits, holds)


class Pupil:
    def __init__(self) -> None:
        source = catalog.reranker().source
        self._tokenizer: Any = AutoTokenizer.from_pretrained(source)
        self._model = AutoModelForSequenceClassification.from_pretrained(source)
        self._model.bert.embeddings.requires_grad_(False)
        self._model.bert.encoder.layer[:-_LAYERS].requires_grad_(False)

    def logits(self, case: Case) -> torch.Tensor:
        """[passages]"""
        pairs = (
            self._tokenizer(case.question, text, truncation=True, return_tensors="pt")
            for text in case.texts
        )
        return torch.cat([self._model(**pair).logits[0] for pair in pairs])

    def learn(self, taught: Sequence[Case]) -> None:
        optimizer = torch.optim.AdamW(self._model.parameters(), _RATE)
        steps = math.ceil(len(taught) / _BATCH)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
        for step in range(steps):
            for case in taught[step * _BATCH : (step + 1) * _BATCH]:
                scores = torch.cat([self.logits(case) + torch.tensor(case.leads), torch.zeros(1)])
                gives = torch.tensor([*case.holds, not any(case.holds)]).float().log()
                marginal: Any = marginals.sequence_marginal(scores.log_softmax(0), gives[:, None])
                (-marginal).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()


def marks(unseen: Sequence[Case], logits: Sequence[list[float]]) -> tuple[list[bool], float]:
    """Whether each first passage holds the answer, and how well its logit foretells that."""
    firsts = [
        max(zip(case.leads, own, case.holds, strict=True), key=lambda each: each[0] + each[1])
        for case, own in zip(unseen, logits, strict=True)
    ]
    rights = [holds for *_, holds in firsts]
    return rights, roc_auc_score(rights, [logit for _, logit, _ in firsts])


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    sets, pupil = Sets(arguments.data, arguments.work, "train"), Pupil()
    taught, unseen = list(cases(sets, TAUGHT)), list(cases(sets, UNSEEN))
    pupil.learn(taught)
    with torch.no_grad():
        after, area_after = marks(unseen, [pupil.logits(case).tolist() for case in unseen])
    before, area_before = marks(unseen, [case.logits for case in unseen])
    rows = [
        ["As published", f"{fmean(before):.3f}", f"{area_before:.3f}"],
        [f"Taught {len(taught)} questions", f"{fmean(after):.3f}", f"{area_after:.3f}"],
    ]
    print(table(["Reranker", f"First passage answers, of {len(unseen)}", "AUC of its logit"], rows))
    gains = [float(new - old) for new, old in zip(after, before, strict=True)]
    print(f"Gain: {fmean(gains):+.3f} ± {1.96 * stdev(gains) / math.sqrt(len(gains)):.3f}")


if __name__ == "__main__":
    main()
