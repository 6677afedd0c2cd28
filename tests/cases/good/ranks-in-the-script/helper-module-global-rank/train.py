from project import fit
from utils.dist import setup

fit(setup())
