"""Everything that answers questions or chats. Nothing in this package needs Django.

`base.BaseMachine` is the interface that batteries, interviews and rooms use. `backends` lists the kinds of
machine and builds one from its settings. `runner` takes a machine through a battery.
"""
