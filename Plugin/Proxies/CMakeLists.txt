sluice_add_module(Sluice::Proxies)
