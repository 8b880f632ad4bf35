"""The back end for the native engine: it turns a plan into code for the machine in `runtime/engine`."""
