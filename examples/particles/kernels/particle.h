typedef struct {
    float2 position;
    float2 velocity;
    float mass;
} Particle;
