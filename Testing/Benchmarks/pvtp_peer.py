"""Times VTK's reading of the .pvtp file that it is given, and prints JSON."""

import json
import sys
import time

from vtkmodules.vtkIOXML import vtkXMLPPolyDataReader

if __name__ == "__main__":
    reader = vtkXMLPPolyDataReader()
    reader.SetFileName(sys.argv[1])
    start = time.perf_counter()
    reader.Update()
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "count": reader.GetOutput().GetNumberOfPoints()}))
