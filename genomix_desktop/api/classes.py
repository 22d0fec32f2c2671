"""Which class is the reference, going by the names that studies give their classes."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({pattern})(?![a-z])")


_CONTROL = _words(
    r"(si|sh|sg)?(controls?|ctrl|ctl|scr|scrambled?)|normal|healthy|wt|wild.?type|mock|vehicle|veh"
    r"|placebo|dmso|pbs|saline|sham|baseline|reference|parental|empty.?vector|si.?nt|hc"
    r"|un(treated|infected|stimulated|exposed|affected|mutated|methylated|induced)"
)
_LOWER = _words(
    r"negative|neg|benign|no|non|not|never|false|absent|pre|before|pre(treatment|op\w*)|living|alive"
    r"|censored|disease.?free|naive|normoxi[ac]|adjacent|sensitive|low|lean|young|ethanol|etoh"
    r"|e?gfp|lacz|water|chow|primary|non(responders?|smokers?|tumou?r)"
)
_FIRST = re.compile(r"^(d|t|day|week|time)?[ _]?0+(\.0+)?(?![\d.])|-$")
_HIGHER = _words(
    r"cases?|treated|infected|tumou?r|cancer|mutant|mut|ko|knock.?(out|down)|resistant|post|after"
    r"|deceased|dead|died|relapsed?|recurred|high|positive|pos|yes|true"
)


def reads_as_control(name: str) -> int:
    """How plainly the name is a control's: 3 for `DMSO`, 1 for `pre`, 0 for `A`, -1 for `dead`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).casefold()
    control, higher = bool(_CONTROL.search(words)), bool(_HIGHER.search(words))
    lower = bool(_LOWER.search(words) or _FIRST.search(words))
    return 3 * control + (1 if lower else -higher)
