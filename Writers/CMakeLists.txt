sluice_add_module(Sluice::Writers)
