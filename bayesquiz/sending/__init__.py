"""What holds for every form: sent twice it counts once, and if it is refused it is handed back."""
