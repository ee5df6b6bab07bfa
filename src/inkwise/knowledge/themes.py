"""Common sense about what people draw, and what they draw together. Scene generators and naming share it."""


def _names(listed: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in listed.split(","))


# For each setting: what is nearly always there, and what often is.
THEMES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "country": (
        _names("tree, person, house, cloud, sun, flower, mountain, bird, grass, bush"),
        _names(
            "fence, river, pond, dog, cat, horse, cow, sheep, pig, duck, rabbit, butterfly, bee, moon, "
            "star, rain, rainbow, lightning, leaf, mushroom, barn, tractor, windmill, tent, campfire, "
            "bridge, airplane, apple, snowman, castle, hot air balloon, ladder, squirrel"
        ),
    ),
    "park": (
        _names("person, tree, bench, cloud, sun, flower, dog, grass, bush, bird"),
        _names(
            "bicycle, soccer ball, basketball, baseball, baseball bat, tennis racquet, skateboard, "
            "swing set, see saw, hat, umbrella, basket, ice cream, backpack, pond, streetlight, fence, "
            "cat, camera, face"
        ),
    ),
    "street": (
        _names("car, person, house, tree, cloud, sun"),
        _names(
            "bus, truck, bicycle, motorbike, traffic light, stop sign, streetlight, skyscraper, train, "
            "airplane, helicopter, bridge, church, hospital, ambulance, police car, fire hydrant, "
            "mailbox, bench, umbrella, rain, moon, star, dog, door, wheel, suitcase"
        ),
    ),
    "sea": (
        _names("ocean, fish, sailboat, sun, cloud, person, bird"),
        _names(
            "palm tree, umbrella, shark, whale, dolphin, octopus, crab, sea turtle, canoe, speedboat, "
            "cruise ship, submarine, lighthouse, star, moon, mountain, bucket, shovel, duck, river, hat"
        ),
    ),
    "wild": (
        _names("tree, grass, bush, sun, cloud, mountain, bird, person"),
        _names(
            "giraffe, elephant, lion, zebra, monkey, bear, tiger, snake, camel, cactus, crocodile, frog, "
            "owl, penguin, kangaroo, snail, spider, ant, palm tree, pond, river, fence, leaf, banana"
        ),
    ),
    "room": (
        _names("table, chair, person, couch, bed, television, door, book"),
        _names(
            "pillow, clock, floor lamp, light bulb, picture frame, vase, flower, house plant, dresser, "
            "cat, dog, cup, teddy-bear, fireplace, stairs, guitar, piano, candle, shoe, t-shirt, hat, "
            "face, bathtub, toilet, sink, toothbrush, remote control, alarm clock, telephone, pants, sock"
        ),
    ),
    "desk": (
        _names("table, chair, book, person, computer, laptop, cup, pencil"),
        _names(
            "keyboard, cell phone, clock, eyeglasses, envelope, scissors, mug, coffee cup, backpack, key, "
            "calendar, light bulb, headphones, camera, star, face, smiley face, eye, hand, hammer, vase, "
            "apple"
        ),
    ),
    "meal": (
        _names("table, chair, person, cup, apple, fork, knife, spoon"),
        _names(
            "banana, pizza, cake, birthday cake, bread, cookie, donut, hamburger, sandwich, hot dog, "
            "pear, strawberry, watermelon, pineapple, carrot, broccoli, wine bottle, wine glass, mug, "
            "coffee cup, teapot, basket, frying pan, oven, stove, microwave, sink, candle, vase, flower, "
            "fish, ice cream"
        ),
    ),
}

IN_THE_SKY = _names(
    "cloud, sun, moon, star, bird, airplane, helicopter, rain, rainbow, lightning, hot air balloon, "
    "butterfly, bee, light bulb, clock, picture frame, hat, mountain"
)
ON_THE_GROUND = _names(
    "grass, bush, pond, river, ocean, flower, fish, car, skateboard, shoe, crab, dog, table"
)
LARGE = _names(
    "tree, palm tree, house, barn, castle, church, hospital, skyscraper, lighthouse, windmill, mountain, "
    "ocean, river, bridge, fence, table, bed, couch, dresser, bench, bathtub, oven, stove, piano, stairs, "
    "door, bus, truck, train, car, sailboat, cruise ship, elephant, giraffe, whale, tent, swing set, "
    "person, rainbow"
)
