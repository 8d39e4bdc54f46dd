// Variables that outlive a launch.
// options -cl-std=CL2.0
// needs __opencl_c_program_scope_global_variables
// reference source

global uint counter = 5, slots[64];
global uint *global cursor = &slots[3];

CASE(global_variables) {
    static global uint steps[2] = {7, 8};
    slots[ID] += IN(0);
    OUT(0) = counter + steps[ID & 1] + slots[ID]; OUT(1) = cursor - slots;
}
