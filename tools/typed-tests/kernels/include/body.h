typedef struct {
    float mass;
    float3 position;
    char charge;
} body_t;
