! An explicit loop, an array expression through descriptors, and a loop nest.
subroutine axpy(n, a, x, y)
  integer, intent(in) :: n
  real, intent(in) :: a, x(n)
  real, intent(inout) :: y(n)
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine

subroutine halve(x)
  real(8), intent(inout) :: x(:)
  x = x / 2
end subroutine

subroutine column_sums(m, n, a, s)
  integer, intent(in) :: m, n, a(m, n)
  integer, intent(out) :: s(n)
  do j = 1, n
    s(j) = 0
    do i = 1, m
      s(j) = s(j) + a(i, j)
    end do
  end do
end subroutine
