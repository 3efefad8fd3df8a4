"""CART decision trees: the lessons' functions here, and the fast ones in cartlib.estimators."""

from cartlib.i18n import set_language
from cartlib.text import as_text
from cartlib.textbook.choosing import *
from cartlib.textbook.classification import *
from cartlib.textbook.forests import *
from cartlib.textbook.growing import *
from cartlib.textbook.multiway import *
from cartlib.textbook.pruning import *
from cartlib.textbook.reading import *
from cartlib.textbook.regression import *
from cartlib.textbook.speed import *
from cartlib.textbook.tables import *
from cartlib.ties import TOLERANCE, first_best
from cartlib.tree import Cost, Label, Limits, MultiNode, Node, Split
