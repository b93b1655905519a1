"""An ordinary pygame script, which knows nothing of tests: catch the apples. Three misses end it."""

import random

import pygame

WIDTH, HEIGHT, LANE = 200, 160, 40
DROP = pygame.USEREVENT


def main():
    pygame.init()
    screen = pygame.display.set_mode((WIDTH, HEIGHT))
    clock = pygame.time.Clock()
    pygame.time.set_timer(DROP, 700)
    basket = pygame.Rect(2 * LANE, HEIGHT - 10, LANE, 10)
    apples, caught, missed = [], 0, 0
    while missed < 3:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == DROP:
                apples.append(pygame.Rect(random.randrange(0, WIDTH, LANE) + 15, 0, 10, 10))
            if event.type == pygame.KEYDOWN:
                basket.x += {pygame.K_LEFT: -LANE, pygame.K_RIGHT: LANE}.get(event.key, 0)
                basket.clamp_ip(screen.get_rect())
        for apple in list(apples):
            apple.y += 4
            if apple.bottom >= HEIGHT:
                apples.remove(apple)
                caught += basket.colliderect(apple)
                missed += not basket.colliderect(apple)
        screen.fill("skyblue")
        for shape, colour in [(basket, "brown"), *((apple, "red") for apple in apples)]:
            pygame.draw.rect(screen, colour, shape)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
