"""The course's pictures. They show values that they are given, and compute no exercise's answer."""

from cartlib.draw.choosing import *
from cartlib.draw.classification import *
from cartlib.draw.forests import *
from cartlib.draw.growing import *
from cartlib.draw.multiway import *
from cartlib.draw.picture import *
from cartlib.draw.pruning import *
from cartlib.draw.rates import *
from cartlib.draw.reading import *
from cartlib.draw.regression import *
from cartlib.draw.sliders import *
from cartlib.draw.speed import *
from cartlib.draw.splits import *
from cartlib.draw.tables import *
from cartlib.draw.trees import *
