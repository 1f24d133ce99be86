sluice_add_module(Sluice::Pipeline)
