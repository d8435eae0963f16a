"""Facts that matter to one or two hosts only, and are reported when such a host is a target."""

import re

from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.checks.schema_faults import schema_faults
from skilllint.findings import Edit, Fix, Span
from skilllint.parse.lines import first_offset
from skilllint.parse.yaml_tree import parse_yaml
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Measure, Name, Violation

_SIDECAR = "agents/openai.yaml"
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,200}>")
_DOLLAR_DIGIT = re.compile(r"\$(?<!\\\$)\d(\d*+(?>[.,]\d++)*+[kKMB]?)")
_BANG_BACKTICK = re.compile(r"!(?<!\S!)`")


@rule("quiet")
def reserved_word(skill: Skill) -> Violations:
    """The name holds a word that a host keeps for itself.

    An upload refuses names that mention its vendor.

    Bad frontmatter:
        name: claude-refunds

    Good frontmatter:
        name: refunds
    """
    node = skill.frontmatter.get("name")
    if node and any(word in node.text.lower() for word in skill.options.reserved_words):
        yield Violation(
            'the name holds the reserved word "{limit}"', node.span, "rename the skill", test=Name(node.text)
        )


@rule("quiet")
def tag_in_description(skill: Skill) -> Violations:
    """The description holds something that looks like an XML tag.

    Hosts put descriptions inside XML. An upload refuses tags there, and an editor strips them.

    Bad frontmatter:
        description: Drafts the refund reply for <order-id>.

    Good frontmatter:
        description: Drafts the refund reply for an order.
    """
    node = skill.frontmatter.get("description")
    if node and (tag := _TAG.search(node.text)):
        written = _TAG.search(skill.text, *node.span)
        span = Span(*written.span()) if written else node.span
        yield Violation(f"the description holds the tag {quote(tag[0])}", span, "write it without angle brackets")


@rule("quiet")
def listing_entry_too_long(skill: Skill) -> Violations:
    """`description` and `when_to_use` together are longer than a host lists.

    The end is cut off, and with it perhaps the words that would trigger the skill.

    Bad frontmatter:
        description: <1000 letters>
        when_to_use: <1000 letters>

    Good frontmatter:
        description: <1000 letters>
    """
    if nodes := [node for key in skill.options.listed_keys if (node := skill.frontmatter.get(key))]:
        text = "".join([node.text for node in nodes])
        if not skill.options.may_exceed("listing-entry", text):
            return
        entry = Measure("listing-entry", text)
        message = "the listed text is {measured} long, and is cut after {limit}"
        yield Violation(message, nodes[-1].span, "put the trigger words first", defect="description-length", test=entry)


@rule("quiet")
def internal_skill(skill: Skill) -> Violations:
    """`metadata.internal` is true.

    An installer then leaves the skill out. If that is meant, ignore this rule.

    Bad frontmatter:
        metadata:
          internal: true

    Good frontmatter:
        metadata:
          internal: false
    """
    metadata = skill.frontmatter.get("metadata")
    if metadata and (node := metadata.get("internal")) and node.as_json() is True:
        yield Violation("the skill is marked internal", node.span, "remove the mark to offer the skill")


@rule("quiet", "file")
def invalid_sidecar(document: SkillFile) -> Violations:
    """`agents/openai.yaml` is not valid.

    Its host ignores the file or the value without a word, and a plugin submission is blocked.

    Bad folder:
        refunds/SKILL.md
        refunds/agents/openai.yaml: policy: {allow_implicit_invocation: never}

    Good folder:
        refunds/SKILL.md
        refunds/agents/openai.yaml: policy: {allow_implicit_invocation: false}
    """
    if document.path != _SIDECAR or not document.is_read:
        return
    start = first_offset(document.text)
    root, failure = parse_yaml(document.text[start:], start)
    if failure:
        line = document.lines.line_at(min(failure.offset, len(document.text.rstrip())))
        yield Violation(f"YAML cannot read this line: {failure.message}", line, "correct it, or remove the file")
    elif root:
        faults = schema_faults(root.as_json(), lambda: root, "sidecar")
        yield from (Violation(each.message, each.span, "correct or remove it") for each in faults)


@rule("quiet", fixes="unsafe", merges_repeats=True)
def argument_substitution(skill: Skill) -> Violations:
    """A dollar sign and a digit will be replaced with one of the skill's arguments.

    It happens in prose and in code, in a skill that neither declares nor uses arguments. Amounts such as $2,500 and
    awk's fields were replaced by older releases only, and are reported if you name the host as a target. Inside code,
    the backslash breaks the command on every other host, so the fix is offered only if that host is the only target.

    Bad body:
        Ask a manager above $2,500.

    Good body:
        Ask a manager above <U+005C>$2,500.
    """
    matches = list(_DOLLAR_DIGIT.finditer(skill.text, skill.main.body_start)) if "$" in skill.text else []
    if not matches:
        return
    takes_arguments = "$ARGUMENTS" in skill.text or any(map(skill.frontmatter.get, ("arguments", "argument-hint")))
    for match in matches:
        at = match.start()
        is_older = bool(match[1]) or "awk " in skill.text[max(at - 200, 0) : at].rpartition("\n")[2]
        if not skill.folder.packaging.targets if is_older else not takes_arguments:
            is_code = skill.main.markdown.context_at(at) in ("span", "block")
            advice = (
                "reword it, or move the code into a script" if is_code else "put a backslash before the dollar sign"
            )
            yield Violation(
                f"this is replaced with one of the skill's arguments{' by older releases' * is_older}",
                Span(*match.span()),
                f"{advice}; if an argument is meant, declare argument-hint",
                fix=Fix("escape the dollar sign", (Edit(at, at, "\\"),)),
                is_fix_host_specific=is_code,
                is_hint=True,  # it happens only if a skill that takes no arguments is called with some
            )


@rule("quiet", merges_repeats=True)
def accidental_command(skill: Skill) -> Violations:
    """`!` before a backtick, inside code, will be run as a shell command when the skill loads.

    The host looks for the two characters without parsing Markdown. Outside code they are taken as meant.

    Bad body:
        Mark urgent orders with `rush !` and the others with `queue`.

    Good body:
        Mark urgent orders with `rush!` and the others with `queue`.
    """
    for match in _BANG_BACKTICK.finditer(skill.text, skill.main.body_start) if "!" in skill.text else ():
        if skill.main.markdown.context_at(match.start()) in ("span", "block"):
            message = "the text after this is run as a command, though it stands in code"
            yield Violation(
                message, Span(*match.span()), 'reword it so that no "!" stands between a space and a backtick'
            )
