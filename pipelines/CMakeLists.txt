physcook_add_folders(geometry cook validate batch simulate)
