"""The provider: its setting, and an algorithm for each map command."""

from pathlib import Path

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import Qgis, QgsMessageLog, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .algorithm import Algorithm
from .program import Program, ProgramError, find_program, read_program

SETTING = "MULBUL_PROGRAM"
REMEDY = "Give its path in Settings > Options > Processing > Providers > mulbul."
ICON = str(Path(__file__).with_name("icon.svg"))


class Provider(QgsProcessingProvider):
    program: Program | None = None
    problem = ""

    def id(self) -> str:
        return "mulbul"

    def name(self) -> str:
        return "mulbul"

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def versionInfo(self) -> str:
        return self.program.version if self.program else ""

    def warningMessage(self) -> str:
        return self.problem

    def load(self) -> bool:
        label = "The program (empty: the installed one)"
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        ProcessingConfig.addSetting(
            Setting(self.name(), SETTING, label, "", valuetype=Setting.FILE)
        )
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(SETTING)

    def loadAlgorithms(self) -> None:
        """QGIS calls it again whenever the settings are saved."""
        try:
            self.program = read_program(find_program(ProcessingConfig.getSetting(SETTING) or ""))
        except ProgramError as error:
            self.program, self.problem = None, f"{error}. {REMEDY}"
            QgsMessageLog.logMessage(self.problem, self.name(), Qgis.MessageLevel.Critical)
            return
        self.problem = ""
        for command in self.program.commands:
            self.addAlgorithm(Algorithm(self.program, command))

    def supportsNonFileBasedOutput(self) -> bool:
        return False

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return ["gpkg", "geojson"]
