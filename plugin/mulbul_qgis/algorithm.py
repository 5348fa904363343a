"""One map command as a Processing algorithm."""

import json
import shlex
from pathlib import Path
from typing import Any

from qgis import core, utils
from qgis.PyQt.QtGui import QIcon

from . import loading, process
from .arguments import Arguments, is_file
from .description import Command
from .help import help_of, summary_lines
from .outputs import identities, output_of
from .parameters import parameter_of
from .program import Program
from .results import results_of_folder
from .slots import Kind, key_of, slots_of

UNSAFE = "The results may look safer than they are"


class Algorithm(core.QgsProcessingAlgorithm):
    def __init__(self, program: Program, command: Command) -> None:
        super().__init__()
        self.program = program
        self.command = command
        self.title = f"mulbul {command.name}"
        self.slots = slots_of(command)
        self.warnings: list[str] = []

    def createInstance(self) -> "Algorithm":
        return Algorithm(self.program, self.command)

    def name(self) -> str:
        return self.command.name

    def displayName(self) -> str:
        return f"{self.command.name.capitalize()}: {self.command.summary}"

    def shortDescription(self) -> str:
        return self.command.summary

    def group(self) -> str:
        return self.command.group

    def groupId(self) -> str:
        return key_of(self.command.group).lower()

    def tags(self) -> list[str]:
        return sorted({Path(file).stem.replace("_", " ") for file in self.command.files})

    def icon(self) -> QIcon:
        return self.provider().icon() if self.provider() else super().icon()

    def shortHelpString(self) -> str:
        return help_of(self.command)

    def initAlgorithm(self, configuration: object = None) -> None:
        for slot in self.slots:
            self.addParameter(parameter_of(slot, self.command))
        if self.command.files:
            label = "Load the maps and tables into the project"
            self.addParameter(core.QgsProcessingParameterBoolean("LOAD", label, True))
        for file in self.command.files:
            self.addOutput(output_of(file))
        self.addOutput(core.QgsProcessingOutputString("SUMMARY", "The summary, as JSON"))
        self.addOutput(core.QgsProcessingOutputString("WARNINGS", f"Why {UNSAFE.lower()}"))

    def checkParameterValues(
        self, parameters: dict[str, Any], context: core.QgsProcessingContext
    ) -> Any:
        """The command reads tables that QGIS cannot, and says better what is wrong with one."""
        rest = dict(parameters)
        for slot in self.slots:
            is_table = slot.kind in (Kind.VECTOR, Kind.TABLE) and is_file(rest.get(slot.name))
            if is_table or slot.kind is Kind.LAYERS:
                rest.pop(slot.name, None)
        return super().checkParameterValues(rest, context)

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: core.QgsProcessingContext,
        feedback: core.QgsProcessingFeedback | None,
    ) -> dict[str, Any]:
        feedback = feedback or core.QgsProcessingFeedback()
        arguments = Arguments(self, self.slots, parameters, context, feedback)
        given = {option: values[0] for option, values in arguments.values.items() if values}
        named = {key_of(o.name): path for o, path in given.items() if o.extensions or o.is_folder}
        folders = [Path(path) for option, path in given.items() if option.is_folder]
        possible = [folder / file for folder in folders for file in self.command.files]
        before = identities(possible)

        words = [self.program.path, self.command.name, *arguments.words()]
        feedback.pushCommandInfo(shlex.join(words))
        summary = process.run(words, feedback)
        self.report(summary, feedback)

        written = [path for path, now in identities(possible).items() if before.get(path) != now]
        notes = [f"{UNSAFE}: {warning}" for warning in self.warnings]
        loading.style_destinations(self.title, list(named.values()), notes, context)
        if written and context.project() and self.parameterAsBoolean(parameters, "LOAD", context):
            results = results_of_folder(written, arguments, feedback)
            loading.load_group(self.title, results, notes, context)
        return {
            **named,
            **{key_of(path.name): str(path) for path in written},
            "SUMMARY": json.dumps(summary, ensure_ascii=False),
            "WARNINGS": "\n".join(self.warnings),
        }

    def report(self, summary: dict[str, Any], feedback: core.QgsProcessingFeedback) -> None:
        for line in summary_lines({k: v for k, v in summary.items() if k != "findings"}):
            feedback.pushInfo(line)
        unsafe = self.program.unsafe_kinds
        self.warnings = [each["message"] for each in summary["findings"] if each["kind"] in unsafe]
        for warning in self.warnings:
            feedback.reportError(f"{UNSAFE}: {warning}", False)

    def postProcessAlgorithm(self, context: object, feedback: object) -> dict[str, Any]:
        """The dialog may close by itself, and its log with it. An empty result keeps the run's."""
        if self.warnings and utils.iface is not None:
            level = core.Qgis.MessageLevel.Warning
            utils.iface.messageBar().pushMessage(
                self.title, UNSAFE, "\n".join(self.warnings), level, 0
            )
        return {}
