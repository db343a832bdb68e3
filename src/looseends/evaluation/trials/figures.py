"""A trial's pass rates, gap and effect, with their intervals."""

from looseends.evaluation.intervals import newcombe, wilson
from looseends.evaluation.trials.model import Figures, Trial


def figures_of(trial: Trial) -> Figures:
    unprompted, asked, delivered = trial.unprompted.share, trial.asked.share, trial.delivered.share
    rates = wilson(*unprompted), wilson(*asked), wilson(*delivered)
    return Figures(*rates, newcombe(asked, unprompted), newcombe(delivered, unprompted))
