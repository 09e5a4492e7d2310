add_library(kentron_image INTERFACE)
