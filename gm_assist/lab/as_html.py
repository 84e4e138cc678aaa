"""A report as one page, which escapes every word of the scenario and loads nothing else."""

from functools import partial

from gm_assist import __version__
from gm_assist.lab.report import MARKS, Report, amount, with_interval
from gm_assist.lab.scales import scale_for
from gm_assist.reports.html_templates import html_template
from gm_assist.text import printable


def report_page(report: Report) -> str:
    page = html_template(__package__, "report.html").render(
        report=report,
        version=__version__,
        marks=MARKS,
        amount=amount,
        with_interval=with_interval,
        scale_for=partial(scale_for, others=report.charts),
    )
    return printable(page)
