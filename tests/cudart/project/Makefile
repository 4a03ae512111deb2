NVCC = nvcc
NVCCFLAGS = -O2 -std=c++17 -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=[sm_80,compute_80] \
	-gencode=arch=compute_100,code=sm_100 -Xcompiler -Wall,-Wextra -Xfatbin -compress-all

program: main.o kernel.o scale.o
	$(NVCC) -o $@ $^ -lcudart -lcublas

main.o: main.cpp
	$(NVCC) -c $<

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -MMD -dc $< -o $@

-include *.d
