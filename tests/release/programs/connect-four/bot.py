from games import Bot


class Central(Bot):
    def choose(self, sight):
        if self.level == "easy":
            return self.rng.choice(sight.legal)
        return min(sight.legal, key=lambda column: abs(int(column) - 4))
