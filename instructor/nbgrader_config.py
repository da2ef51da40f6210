"""nbgrader's settings. `start` copies this file into the course folder, where you may edit it."""

from traitlets.config import get_config

c = get_config()

# Seconds before a cell is interrupted. The slowest cell of a model solution needs under five.
c.Execute.timeout = 30

c.CourseDirectory.course_id = "mars"
c.ClearSolutions.text_stub = "*Replace this line with your answer.*"
# `grade` writes the feedback pages. If you make nbgrader's own as well, they must show no output,
# because a student's code can print the hidden tests.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ClearOutput",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
