def seen_by(seat, scene):
    """A scene without the other seats' secrets, worked out apart from the product. None is a spectator."""
    public = {key: value for key, value in scene.items() if key != "private"}
    own = scene.get("private", {}).get(str(seat))
    return public if own is None else {**public, "private": {str(seat): own}}
