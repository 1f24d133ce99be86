sluice_add_module(Sluice::Readers)
