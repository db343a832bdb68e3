"""Whether a bare name such as `db` stands where a host does."""

from looseends.consequences.files.document import Occurrence

_IN_A_URL = r"(?:\w://(?:[^\s/@]{0,200}@)?)$"
_AFTER_A_KEY = (
    r"(?i)(?:host(?:name)?s?|server|addr(?:ess)?|brokers?|endpoint)[\"'\]]{0,2}"
    r"(?:: ?str)?(?: ?(?:[:=,]|:-|=>|\|\||\?\?) ?)(?:\$\{\w+:-)?[\"']?$"
)
_AFTER_A_DIRECTIVE = r"(?:(?:^|[{;])\s*(?:server|reverse_proxy|\w+_pass)|\s-h|--host) +$"
_PORT = r":(?:80|443|\d{4,5})(?![\w-]|\.\d)"
_IMAGE = r"(?i)(?:image\W*|from |/)$"
_SETS_A_NAME = r"^\s*hostname: *[\"']?$"


def is_host(name: Occurrence) -> bool:
    if name.precedes(r"[-@(\[]|\.\w") or name.follows(_SETS_A_NAME):
        return False
    if name.follows(_IN_A_URL):
        return not name.precedes(r":[^\s/@]*@")  # that is the user
    if name.precedes(_PORT):
        return not (name.follows(r"(?<!:)-$|[.$]$") or name.follows(_IMAGE))
    is_a_variable = not (name.document.is_setup or name.is_written or name.is_between("\"'", "\"'"))
    if name.follows(_AFTER_A_KEY):
        return not is_a_variable and not (name.is_running_text and name.precedes(r" \w"))
    return name.follows(_AFTER_A_DIRECTIVE) and (not name.is_running_text or bool(name.code_span))
