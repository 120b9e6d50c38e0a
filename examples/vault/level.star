# The score and the timer. Each second that is left at the goal adds to the score.
POINTS_PER_SECOND = 10

def add_score(world, points):
    world.set_variable("score", world.variable("score") + points)

def start(self, world):
    self.state["deadline"] = world.seconds() + self.props["seconds"]
    self.state["is_running"] = True
    world.set_variable("score", 0)
    world.set_variable("time_left", self.props["seconds"])
    world.set_variable("message", "Find the keys")

def step(self, world):
    if not self.state["is_running"]:
        return
    time_left = self.state["deadline"] - world.seconds()
    world.set_variable("time_left", max(int(time_left), 0))
    if time_left <= 0:
        self.state["is_running"] = False
        world.set_variable("message", "Out of time")
        world.emit("timeout")

def on_event(self, world, name, subject):
    if not self.state["is_running"]:
        return
    if name == "pickup":
        add_score(world, world.find(subject).props.get("worth", 0))
    elif name == "opened":
        world.set_variable("message", "The %s is open" % subject.replace("-", " "))
    elif name == "goal":
        self.state["is_running"] = False
        add_score(world, POINTS_PER_SECOND * world.variable("time_left"))
        world.set_variable("message", "You win")
        world.emit("won")
