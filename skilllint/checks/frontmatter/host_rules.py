"""Rules that affect only one or two hosts, and are reported when such a host is a target."""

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


@rule("quiet", profile_list="reserved_words")
def reserved_word(skill: Skill) -> Violations:
    """The name contains a word that a host reserves.

    The Claude upload form rejects names that contain `claude` or `anthropic`.

    Bad frontmatter:
        name: claude-refunds

    Good frontmatter:
        name: refunds
    """
    node = skill.frontmatter.get("name")
    if node and any(word in node.text.lower() for word in skill.options.reserved_words):
        yield Violation(
            'the name contains the reserved word "{limit}"',
            node.span,
            "choose a name without it: skilllint rename OLD NEW",
            test=Name(node.text),
        )


@rule("quiet")
def tag_in_description(skill: Skill) -> Violations:
    """The description contains something that looks like an XML tag.

    Hosts put descriptions inside XML, so some reject or remove tags.

    Bad frontmatter:
        description: Drafts the refund reply for <order-id>.

    Good frontmatter:
        description: Drafts the refund reply for an order.
    """
    node = skill.frontmatter.get("description")
    if node and (tag := _TAG.search(node.text)):
        written = _TAG.search(skill.text, *node.span)
        span = Span(*written.span()) if written else node.span
        yield Violation(
            f"the description contains the XML-like tag {quote(tag[0])}", span, "write it without angle brackets"
        )


@rule("quiet", limits=("listing-entry",))
def listing_entry_too_long(skill: Skill) -> Violations:
    """`description` and `when_to_use` together are longer than a host shows to the model.

    The host cuts off the end, which may contain the words that would trigger the skill.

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
        message = "the description shown to the model is {measured} long, and is cut off after {limit}"
        yield Violation(
            message,
            nodes[-1].span,
            "shorten it, or put the words that should trigger the skill first",
            defect="description-length",
            test=entry,
        )


@rule("quiet")
def internal_skill(skill: Skill) -> Violations:
    """`metadata.internal` is true.

    The skills installer (`npx skills`) then skips the skill. If you intend that, ignore this rule.

    Bad frontmatter:
        metadata:
          internal: true

    Good frontmatter:
        metadata:
          internal: false
    """
    metadata = skill.frontmatter.get("metadata")
    if metadata and (node := metadata.get("internal")) and node.as_json() is True:
        yield Violation(
            "metadata.internal is true, so the skills installer skips this skill",
            node.span,
            "remove the key to publish the skill",
        )


@rule("quiet", "file")
def invalid_sidecar(document: SkillFile) -> Violations:
    """`agents/openai.yaml` is not valid.

    Codex silently ignores the file or the value, and OpenAI rejects the plugin on submission.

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
        yield Violation(
            f"YAML syntax error, so Codex ignores this file: {failure.message}",
            line,
            "write each field as key: value, and quote values that contain a colon",
        )
    elif root:
        faults = schema_faults(root.as_json(), lambda: root, "sidecar")
        yield from (Violation(each.message, each.span, "correct or remove it") for each in faults)


@rule("quiet", fixes="unsafe", merges_repeats=True)
def argument_substitution(skill: Skill) -> Violations:
    """Claude Code replaces a dollar sign and a digit with one of the skill's arguments.

    It does so in prose and in code. This rule reports skills that neither declare nor use arguments, and is a hint
    unless you name targets. Only older versions replace amounts such as $2,500 and awk's fields. Inside code, a
    backslash breaks the command in every other host, so the fix is offered only if Claude Code is the only target.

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
        if is_older and skill.folder.packaging.targets:
            continue  # reported only if the user names the target
        if not is_older and takes_arguments:
            continue
        written = match[0]
        message = f"Claude Code replaces {quote(written)} with one of the skill's arguments"
        if is_older:
            message = f"older versions of Claude Code replace {quote(written[:2])} with one of the skill's arguments"
        is_code = skill.main.markdown.context_at(at) in ("span", "block")
        advice = f"write \\{written}"
        if is_code:
            advice = f"move this code into a script or a reference file, or {advice}, which works only in Claude Code"
        yield Violation(
            message,
            Span(*match.span()),
            f"{advice}; if you meant an argument, add argument-hint to the frontmatter",
            fix=Fix("escape the dollar sign", (Edit(at, at, "\\"),)),
            is_fix_host_specific=is_code,
            is_hint=True,  # it happens only if a skill that takes no arguments is called with some
        )


@rule("quiet", merges_repeats=True)
def accidental_command(skill: Skill) -> Violations:
    """Inside code, `!` before a backtick starts a command that Claude Code runs when the skill loads.

    Claude Code looks for the two characters without parsing Markdown. Outside code, they are assumed to be intended.

    Bad body:
        Mark urgent orders with `rush !` and the others with `queue`.

    Good body:
        Mark urgent orders with `rush!` and the others with `queue`.
    """
    for match in _BANG_BACKTICK.finditer(skill.text, skill.main.body_start) if "!" in skill.text else ():
        if skill.main.markdown.context_at(match.start()) in ("span", "block"):
            message = 'Claude Code runs the text after "!`" as a command when the skill loads, even inside code'
            yield Violation(message, Span(*match.span()), 'remove the space before "!", or add one after it')
