"""Findings about text in a hand-written job that a program or its reader is still to replace. These are only notes."""

import re

from specc.findings.finding import NOTE, Finding
from specc.source.origin import Span
from specc.source.patterns import regex
from specc.targets.scripts.rules.directives import INVALID_DIRECTIVE, VARIABLE_IN_DIRECTIVE

_MARK = regex(r"__[A-Z]\w*__|@[A-Z]\w*@|<[A-Za-z][\w -]*>|\{[A-Za-z_]\w*\}|[xX]{3,}(\.[xX]+)*|(?i:your[-_])[-\w]+")
# A value that only says what belongs there, as in `--master_port=master_port`.
_DESCRIPTION = regex(r"(master|head|node|host|worker)[-_](rank|port|ip|addr|address|name)")
_WORDS_IN_CAPITALS = regex(r"(?!SLURM_)[A-Z]{2,}(_[A-Z]+)+|TODO|TBD|FIXME|CHANGEME")
# The rules that refuse one value, whatever stands around it.
_REFUSE_A_VALUE = frozenset(
    "bad-launcher-flag invalid-directive invalid-image invalid-name invalid-quantity invalid-value refused-argument "  # noqa: SIM905
    "unusable-setting".split()
)
_KIND_OF_VALUE = (
    "ACCOUNT|ADDR|ADDRESS|COUNT|GPUS|ID|IMAGE|IP|NAME|NAMESPACE|NNODES|NODES|NUM|NUMBER|ORG|OWNER|PATH|PLACEHOLDER|PORT"
    "|PROJECT|REGION|REGISTRY|REPLACE|REPLICAS|REPO|REPOSITORY|TAG|USER|USERNAME|YOUR"
)
_NAMES_ITS_KIND = regex(rf"(?<![-\w$])(?<!\$[({{])(([A-Z]+[-_])*({_KIND_OF_VALUE})([-_][A-Z]+)*|num_[a-z_]+)(?![-\w])")
_STAND_IN = regex(
    r"(.*:)?([NX]G?|\?+)|(D+-)?HH:MM(:SS)?|.*(__[A-Z]\w*__|(?<!\$)\{\w*\}|%[sd]\b).*"
    r"|(template|placeholder|replace)[-_][-\w]+"
)
_SET_BY_THE_SYSTEM = regex(r"SLURM_|PBS_|LSB_|PET_|OMPI_|MASTER_")
_FOR_THE_READER = regex(r"(?i)[^#]*([ =\[]your |/path/to/)")  # in a directive, before any comment
_BLANK_ASSIGNMENT = regex(r"""(?m)^(?:export )?(\w+)=(?:""|'')?[ \t]*(?:#.*)?$""")
_JINJA_STATEMENT = regex(r"\s*\{%.*%\}")
_ENGINES_VALUE = regex(r"(?<!\$)\{\{-? *[A-Za-z_].*\}\}|<%.*%>")  # of Jinja, and of ERB or R's brew
_SIGN_OF_A_TEMPLATE = regex(
    r"(?m)^[ \t]*\{[%#]"  # Jinja's statements and comments
    r"|^#(SBATCH|PBS|BSUB|\$) [^#\n]*(?<![$%])\{\{? *[A-Za-z_]\w* *\}"  # a value for Jinja or Python's `format`
    r"|=<<[A-Z_]+>>"
)
_ASKS_FOR_A_CHANGE = regex(r"(?i)#.*\b(change ?me|fill (me )?in|(remove|delete) (the|this) comment)\b")
# In a template, the marks change what these rules see.
_READ_THE_LAYOUT = frozenset(("broken-continuation", "ignored-directive", "shell-syntax", "unclosed-quote"))
_NAME_OF_A_TEMPLATE = regex(r"(?i)template|\.(tmpl|tpl|j2|jinja2?|in)$")
# Whoever writes one of these expects a shell to expand it, also in a template.
_SHELLS_VARIABLE = regex(r"\$\{?(SLURM_|PBS_|LSB_|(USER|HOME|PWD)\b)|\$\(|`")


def softened(finding: Finding) -> Finding:
    """The finding as a note if it is about a placeholder, and else as it is."""
    if finding.severity is NOTE or finding.rule.always_fails:
        return finding
    if _is_about_placeholder(finding) or _refuses_stand_in(finding) or _refuses_blank(finding):
        return _as_note(finding, "script")
    if _may_come_from_marks(finding):
        advice = "this script looks like a template: check the filled-in one"
        return finding._replace(severity=NOTE, help=advice, fix=None)
    return finding


def softened_in_manifest(finding: Finding) -> Finding:
    """The same for a manifest. One with a template's marks is not checked at all."""
    return _as_note(finding, "manifest") if _refuses_stand_in(finding) else finding


def _as_note(finding: Finding, kind: str) -> Finding:
    return finding._replace(severity=NOTE, help=f"this looks like a placeholder: check the filled-in {kind}", fix=None)


def _may_come_from_marks(finding: Finding) -> bool:
    is_about_mark = finding.rule.name in _REFUSE_A_VALUE and "{" in finding.message
    if not is_about_mark and finding.rule.name not in _READ_THE_LAYOUT:
        return False
    if _ASKS_FOR_A_CHANGE.search(_line_of(finding.span)):
        return True
    return _SIGN_OF_A_TEMPLATE.search(finding.span.source.text) is not None


def _refuses_stand_in(finding: Finding) -> bool:
    """Whether the value only says what belongs there, as `NUM_GPUS`, `gcr.io/PROJECT/train` and `HH:MM:SS` do."""
    span = finding.span
    if finding.rule.name not in _REFUSE_A_VALUE or "\n" in span.text:
        return False
    value = span.text.strip("\"'")
    if _STAND_IN.fullmatch(value):
        return True
    word = _NAMES_ITS_KIND.search(value)
    return word is not None and not _may_be_variable(word[0], span.source.text)


def _may_be_variable(word: str, text: str) -> bool:
    """If so, its `$` was forgotten."""
    is_used = re.search(rf"(?<![-\w]){word}=|(\$[({{]?|- name: ){word}\b", text)
    return bool(is_used or _SET_BY_THE_SYSTEM.match(word))


def _refuses_blank(finding: Finding) -> bool:
    """Whether the value comes from a line such as `GPUS=`, which the script's reader is to complete."""
    span = finding.span
    if finding.rule.name not in _REFUSE_A_VALUE:
        return False
    line = _line_of(span)
    if _BLANK_ASSIGNMENT.fullmatch(line):
        return True
    column = span.source.position(span.start)[1] - 1
    words_around = " ".join([*line[:column].split()[-2:], *line[column:].split()[:2]])
    if finding.rule.name == "bad-launcher-flag":
        # The flag has taken the next word for its value, so the launcher misreads all that follows.
        words_around = f"{_command_before(span)} {words_around}"
    blanks = _BLANK_ASSIGNMENT.findall(span.source.text)
    return any(_is_value_of_flag(name, words_around, span.source.text) for name in blanks)


def _command_before(span: Span) -> str:
    return span.source.text[: span.start].replace("\\\n", " ").rpartition("\n")[2]


def _is_value_of_flag(name: str, words: str, text: str) -> bool:
    """Elsewhere, an empty variable stands for optional arguments. One that is assigned again is not left blank."""
    follows_flag = re.search(rf"""-[-\w]+[ =]"?\$\{{?{name}\b""", words)
    return follows_flag is not None and len(re.findall(rf"(?<![-\w]){name}\+?=", text)) == 1


def _is_about_placeholder(finding: Finding) -> bool:
    span = finding.span
    if finding.rule in (VARIABLE_IN_DIRECTIVE, INVALID_DIRECTIVE) and _FOR_THE_READER.match(_line_of(span)[1:]):
        return True
    if finding.rule is VARIABLE_IN_DIRECTIVE:
        return _is_for_envsubst(span)
    if finding.rule is INVALID_DIRECTIVE and _WORDS_IN_CAPITALS.fullmatch(span.text):
        return True
    if _MARK.fullmatch(span.text) or _is_description(span) or _ENGINES_VALUE.search(_line_of(span)):
        return True
    return any(_JINJA_STATEMENT.match(_line_of(each)) for each in (span, *(other.span for other in finding.related)))


def _is_for_envsubst(span: Span) -> bool:
    if span.source.text[span.start - 1 : span.end + 1] == f"{{{span.text}}}":
        return True  # `{$folder}` is no shell's way to write a variable
    is_variable = span.text.startswith("$") and not _SHELLS_VARIABLE.match(span.text)
    return is_variable and _NAME_OF_A_TEMPLATE.search(span.source.name) is not None


def _is_description(span: Span) -> bool:
    """Such a word may also be a key, or a variable whose `$` was forgotten."""
    if not _DESCRIPTION.fullmatch(span.text):
        return False
    return re.search(rf"(?<![-\w]){span.text} *[=:]", span.source.text) is None


def _line_of(span: Span) -> str:
    return span.source.line(span.line)
