"""Functions of any game's states, such as naming and drawing them, and two games for teaching."""
