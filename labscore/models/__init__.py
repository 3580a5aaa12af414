from labscore.models.calibrations import Activation, Calibration, ExpertScore
from labscore.models.procedures import KIND, ExtraTime, LabQuestion, Procedure
from labscore.models.sessions import Event, Session, Statement
from labscore.models.uploads import Upload

__all__ = [
    "KIND",
    "Activation",
    "Calibration",
    "Event",
    "ExpertScore",
    "ExtraTime",
    "LabQuestion",
    "Procedure",
    "Session",
    "Statement",
    "Upload",
]
