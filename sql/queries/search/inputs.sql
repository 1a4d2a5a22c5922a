-- What the next prepared step is given, since EXECUTE takes no parameters from Python.
set variable search_inputs = ?
