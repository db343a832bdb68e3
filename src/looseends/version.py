VERSION = "0.1.0"


REPORT_SIGNATURE = '<meta name="generator" content="looseends">'
