# A hazard that patrols props["route"], and chases a player that it sees within props["sight"] meters.
def start(self, world):
    self.state["waypoint_index"] = 0

def can_see(self, world, target):
    hit = world.cast_ray(self.position, target.position - self.position, self.props["sight"], ignore = self)
    return hit != None and hit.object == target

def step(self, world):
    player, route = world.player(), self.props["route"]
    is_chasing = can_see(self, world, player)
    destination = player.position if is_chasing else vec3(*route[self.state["waypoint_index"]])
    offset = (destination - self.position) * vec3(1, 0, 1)
    step_length = self.props["speed"] * DT
    if offset.length() > step_length:
        world.move_character(self, offset.unit() * step_length)
    elif not is_chasing:
        self.state["waypoint_index"] = (self.state["waypoint_index"] + 1) % len(route)
    world.set_color(self, "#ff006e" if is_chasing else "#6a4c93")
