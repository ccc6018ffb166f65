# For Renode's Monitor (IronPython 2): makes the peripherals in Fulmine.dll known, once.

from Antmicro.Renode.Utilities import TypeManager
from System.Reflection import Assembly


def mc_load_fulmine(folder):
    if TypeManager.Instance.TryGetTypeByName("Antmicro.Renode.Peripherals.Fulmine.Chip") is None:
        path = str(folder) + "/Fulmine.dll"
        Assembly.LoadFrom(path)
        TypeManager.Instance.ScanFile(path)
