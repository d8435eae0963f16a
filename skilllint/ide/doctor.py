"""The report of `skilllint doctor`, as JSON with the text form included."""

from skilllint.doctor.computer import Computer
from skilllint.doctor.diagnosis import diagnose
from skilllint.doctor.output import doctor_json, doctor_text
from skilllint.findings import Json
from skilllint.output.style import Style
from skilllint.settings import Settings


def doctor_report(folder: str) -> Json:
    computer = Computer.current(folder)
    diagnoses = diagnose(computer, Settings())
    lines = (
        doctor_text(diagnoses, computer.display, Style(False), verbose=True)
        if diagnoses
        else ["No agent was found on this machine."]
    )
    return doctor_json(diagnoses) | {"text": "\n".join(lines) + "\n"}
