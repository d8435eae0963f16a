"""`doctor`, for an editor."""

from skilllint.doctor.diagnosis import diagnose
from skilllint.doctor.host_setup import Computer
from skilllint.doctor.output import doctor_json, doctor_text
from skilllint.findings import Json
from skilllint.output.style import Style
from skilllint.settings import Settings


def examination(folder: str) -> Json:
    computer = Computer.this_one(folder)
    diagnoses = diagnose(computer, Settings())
    lines = (
        doctor_text(diagnoses, computer.shown, Style(False), verbose=True)
        if diagnoses
        else ["This machine shows signs of no agent."]
    )
    return doctor_json(diagnoses) | {"text": "\n".join(lines) + "\n"}
