"""JUnit XML as GitLab reads it: it shows an element's text, ignores most attributes, and wants distinct names."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.core.report import CaseStatus, Report, Status
from grader.formats import Context, as_text, labels


def render(report: Report, context: Context) -> str:
    feedback = as_text.render(report, context)
    headline, first = report.headline, labels.headline_case(report)
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=f"{report.exercise}: {labels.score(report)}")
    properties = SubElement(suite, "properties")
    for name, value in (("status", report.status), ("score", report.score), ("max_score", report.max_score)):
        if value is not None:
            SubElement(properties, "property", name=name, value=str(value))
    for note in report.notes:
        SubElement(properties, "property", name="note", value=note)
    if report.status is Status.GRADER_ERROR:
        test = SubElement(suite, "testcase", classname=report.exercise, name="the grader")
        SubElement(test, "error", message=report.findings[0].message).text = feedback
    for name, case in labels.named_cases(report):
        test = SubElement(suite, "testcase", classname=report.exercise, name=name)
        summary = labels.summary(case)
        if headline and case is first:
            SubElement(test, "failure", message=headline.message, type=str(headline.code)).text = feedback
            if headline.file:
                test.set("file", context.path_of(headline.file))
        elif case.status is CaseStatus.FAILED or report.status is Status.NOT_RUN:
            SubElement(test, "failure", message=summary).text = summary
        elif case.status is CaseStatus.SKIPPED:
            SubElement(test, "skipped", message=summary).text = summary
        SubElement(test, "system-out").text = "\n".join([summary, *report.notes])
    for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
