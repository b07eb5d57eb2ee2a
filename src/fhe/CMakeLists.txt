target_sources(sk_ops PRIVATE keyswitch.cpp)
