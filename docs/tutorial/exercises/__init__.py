"""The tutorial's exercises. Each fails `lazytree check` until it is done."""
